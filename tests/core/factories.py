import factory

from core.models import User


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence(lambda n: f"user{n}")
    password = factory.django.Password(None)
    email = factory.LazyAttribute(lambda user: f"{user.username}@vendor.example")
