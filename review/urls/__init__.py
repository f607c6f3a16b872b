from review.urls import calls, oversight, queue, sellers

urlpatterns = [*queue.urlpatterns, *calls.urlpatterns, *oversight.urlpatterns, *sellers.urlpatterns]
