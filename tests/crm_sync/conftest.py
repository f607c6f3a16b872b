from tests.crm_sync.crms import crm, hubspot, outside, salesforce
from tests.stand_ins.smtp import smtp

__all__ = ["crm", "hubspot", "outside", "salesforce", "smtp"]
