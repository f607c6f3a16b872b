from tests.stand_ins.crm.loopback import Server


class Faulty(Server):
    def __init__(self):
        super().__init__()
        self._faults = []

    def fail_once(self, reply, when=""):
        """The next request whose path or body holds `when` gets this reply."""
        self._faults.append((when, reply))

    def admit(self, request):
        for fault in self._faults:
            if fault[0] in request.path or fault[0].encode() in request.content:
                self._faults.remove(fault)
                raise fault[1]
