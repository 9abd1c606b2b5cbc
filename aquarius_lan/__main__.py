"""`python -m aquarius_lan`, and the `aquarius-lan` program."""

import sys

from aquarius_lan.ui.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
