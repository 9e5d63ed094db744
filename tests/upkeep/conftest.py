from tests.support.releases import later_release  # noqa: F401
from tests.support.rows import filled_url  # noqa: F401
