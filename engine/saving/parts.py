"""What all the JSON in a file is built from."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Count = Annotated[int, Field(ge=0, lt=2**63)]
Key = tuple[Annotated[int, Field(ge=-(2**63), lt=2**63)], ...]


class Part(BaseModel):
    """Keys that this release does not know are ignored."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)
