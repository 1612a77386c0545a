"""google-cloud-storage."""

import os

import pytest
from google.api_core import exceptions
from google.cloud import storage


def test_a_large_object_comes_back_whole(project: str) -> None:
    bucket = storage.Client(project=project).create_bucket(f"{project}-data")
    content = os.urandom(100_000_000)
    bucket.blob("large/object", chunk_size=32 << 20).upload_from_string(content, if_generation_match=0)
    assert bucket.blob("large/object").download_as_bytes() == content

    with pytest.raises(exceptions.PreconditionFailed):
        bucket.blob("large/object").upload_from_string("another", if_generation_match=0)
    bucket.delete(force=True)
