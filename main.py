"""Starts Bothways from a checkout in which it is installed."""

import sys

from bothways_gui.launch import main

if __name__ == "__main__":
    sys.exit(main())
