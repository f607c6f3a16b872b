from django.db import models


class Tally(models.Model):
    """A day's total of one thing, so that a chart never reads the rows behind it."""

    day = models.DateField()
    name = models.CharField(max_length=60)
    total = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "name"], name="one_tally_a_day")]

    def __str__(self) -> str:
        return f"{self.name} on {self.day}"


class TallyCursor(models.Model):
    """The last row of a table that the tallies include."""

    table = models.CharField(max_length=30, primary_key=True)
    last_id = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.table
