"""The full-screen console: pure drawing functions inside one thin prompt_toolkit shell."""
