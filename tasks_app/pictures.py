"""Uploaded pictures are never served as they came: they are checked, shrunk and re-encoded."""

import io

from django.core.files.uploadedfile import UploadedFile
from PIL import Image, ImageOps

from modeling.errors import InputError

MAX_BYTES = 10_000_000
MAX_PIXELS = 50_000_000
LONGEST_SIDE = 800
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")


def reencode(upload: UploadedFile) -> bytes:
    """WebP with none of the original's metadata, such as where a photograph was taken."""
    if (upload.size or 0) > MAX_BYTES:
        raise InputError(
            f"{upload.name} is too large: the limit is {MAX_BYTES // 10**6} MB a picture."
        )
    too_many = InputError(
        f"{upload.name} has over {MAX_PIXELS // 10**6} million pixels; shrink it first."
    )
    output = io.BytesIO()
    try:
        with Image.open(upload, formats=_FORMATS) as original:
            if original.width * original.height > MAX_PIXELS:
                raise too_many
            image = ImageOps.exif_transpose(original).convert("RGBA")
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        image.info.clear()
        image.save(output, "WEBP", quality=90)
    except Image.DecompressionBombError:
        raise too_many from None
    except (OSError, SyntaxError, ValueError):
        raise InputError(
            f"{upload.name} is damaged, or is not a PNG, JPEG, WebP or GIF picture."
        ) from None
    return output.getvalue()
