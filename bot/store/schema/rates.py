"""The history of each community's rates."""

from sqlalchemy import Column, Date, Table

from bot.domain.rates import Rates, Report
from bot.store.columns import Sealed
from bot.store.schema.core import metadata, owned_by_community, required

# A point a day, for the community as a whole.
daily_rates = Table(
    "daily_rates",
    metadata,
    owned_by_community(primary_key=True),
    Column("day", Date, primary_key=True),
    required("rates", Sealed(Rates)),
)

# The last report of each week, with its channels and categories.
weekly_reports = Table(
    "weekly_reports",
    metadata,
    owned_by_community(primary_key=True),
    Column("monday", Date, primary_key=True),
    required("report", Sealed(Report)),
)
