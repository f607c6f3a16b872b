from django.urls import path

from operations import views

urlpatterns = [path("readyz", views.ready), path("metrics", views.metrics)]
