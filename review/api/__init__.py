from ninja import Router

from review.api import actions, calls, policy, tasks

router = Router()
for module in (calls, actions, tasks, policy):
    router.add_router("", module.router)
