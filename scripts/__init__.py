"""Tools for maintainers, each run as `python -m scripts.NAME`.

docs/internals/development.md lists them.
"""
