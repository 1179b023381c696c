from typing import Literal

Mode = Literal["only", "upstream", "upstream-all", "downstream", "outputs", "outputs-all"]
