from core.mail import is_kept_in_files
from crm_sync import mail, sms
from crm_sync.connectors.records import Receipt
from crm_sync.delivery.operation import Operation
from crm_sync.delivery.states import Outcome
from crm_sync.models.outbox import DeliveryState as State
from crm_sync.writes import Email, Sms


class SendEmail(Operation[Email]):
    uses_crm = False
    can_be_looked_up = False

    def is_keyed(self) -> bool:
        return is_kept_in_files()

    def send(self) -> Outcome:
        mail.send(self.write, self.delivery.key)
        return Outcome(State.DONE, receipt=Receipt(id=mail.message_id(self.delivery.key)))


class SendSms(Operation[Sms]):
    uses_crm = False
    can_be_looked_up = False

    def send(self) -> Outcome:
        return Outcome(State.DONE, receipt=Receipt(id=sms.send(self.write)))
