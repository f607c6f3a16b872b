from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from core.models import Singleton

LONGEST_ARTICLE = 100_000


class Article(models.Model):
    """Only `support.knowledge.articles` changes one, which keeps the index in step."""

    class Category(models.TextChoices):
        PRODUCT_USE = "product_use", _("Product use")
        CONFIGURATION = "configuration", _("Configuration")
        TROUBLESHOOTING = "troubleshooting", _("Troubleshooting")
        BILLING = "billing", _("Billing")

    slug = models.SlugField(max_length=200, unique=True, allow_unicode=True, help_text="What a reply cites")
    title = models.CharField(_("title"), max_length=200)
    category = models.CharField(_("category"), max_length=20, choices=Category, db_index=True)
    body = models.TextField(_("text"), max_length=LONGEST_ARTICLE)
    version = models.PositiveIntegerField(default=1)
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("article", args=[self.slug])


class Term(models.Model):
    """One entry of the inverted index. A search reads one row for each word, however common the word is."""

    text = models.CharField(primary_key=True, max_length=80)
    shape = models.CharField(max_length=10, help_text="Where to look for a misspelt word")
    postings = models.BinaryField(help_text="Packed `ranking.Posting` values")

    class Meta:
        indexes = [models.Index(fields=["shape", "text"])]

    def __str__(self) -> str:
        return self.text


class IndexTotals(Singleton):
    """What ranking needs to know of all the articles. Whoever changes the index locks this row."""

    articles = models.PositiveIntegerField(default=0)
    length = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return "Knowledge base"
