"""Pixels as a PNG or TIFF file. It imports little, so that a process of its own starts quickly."""

import io

from PIL import Image


def encoded(image: Image.Image, form: str, dpi: int) -> bytes:
    stream = io.BytesIO()
    image.save(stream, form, dpi=(dpi, dpi), compression="tiff_lzw")
    return stream.getvalue()
