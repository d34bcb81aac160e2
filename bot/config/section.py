"""What every part of `config.yaml` has in common."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints, model_validator

HttpUrl = Annotated[
    str, StringConstraints(pattern=r"^https?://\S+$"), AfterValidator(lambda url: url.rstrip("/"))
]


class Section(BaseModel):
    """Each field's docstring becomes its comment in the file that `hatescreen init` writes."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_defaults(cls, values: Any) -> Any:
        # YAML reads a heading whose keys are all commented out as null.
        return {} if values is None else values
