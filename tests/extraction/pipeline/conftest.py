from tests.stand_ins.model import model_server  # noqa: F401
