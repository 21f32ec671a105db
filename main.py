"""Starts Bothways: from a checkout in which it is installed, or as the standalone application."""

import multiprocessing
import sys

from bothways_gui.launch import main

if __name__ == "__main__":
    multiprocessing.freeze_support()
    sys.exit(main())
