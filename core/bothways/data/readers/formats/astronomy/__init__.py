"""The formats that astropy reads."""
