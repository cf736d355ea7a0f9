import json

from erpnext_chatbot import faults, settings
from erpnext_chatbot.agent.turn import Provider
from erpnext_chatbot.exceptions import BadSetting
from erpnext_chatbot.tests.conversation.case import ChatCase

GOOGLE = {
    "type": "service_account",
    "client_email": "chat@example.com",
    "private_key_id": "canary-key-id",
    "private_key": "-----BEGIN PRIVATE KEY-----\ncanary/line+one\ncanary/line+two\n-----END PRIVATE KEY-----\n",
}
AMAZON = {"access_key_id": "canary-id", "secret_access_key": "canary/secret", "session_token": "canary-token"}


class TestProviderEntries(ChatCase):
    def provider_from(self, **fields):
        self.configure(chatbot_providers=[{"model": "any/model", **fields}])
        return Provider(**settings.providers()[0])

    def test_values_may_be_written_as_text_and_in_any_case(self):
        self.assertEqual(
            self.provider_from(
                region=" EU-West-1",
                project=42,
                reasoning_effort="High",
                context_window="8192",
                reads_files="Pictures",
                ambient_credentials="True",
                api_key="",
            ),
            Provider(
                "any/model",
                region="eu-west-1",
                project="42",
                reasoning_effort="high",
                context_window=8192,
                reads_files=("picture",),
                ambient_credentials=True,
            ),
        )

    def test_credentials_may_be_an_object_or_its_text_and_are_masked_either_way(self):
        for credentials in (GOOGLE, AMAZON):
            for written in (credentials, json.dumps(credentials)):
                provider = self.provider_from(credentials=written)
                self.assertEqual(json.loads(provider.credentials), credentials)
                shown = f"{provider} {written!r} {json.dumps(credentials)} {' '.join(credentials.values())}"
                self.assertNotIn("canary", faults.without_keys(shown))

    def test_an_unusable_field_is_named_and_its_value_is_not(self):
        for name, value in (
            ("region", "canary.example/"),
            ("project", "canary/x"),
            ("api_version", ["canary"]),
            ("reasoning_effort", "canary"),
            ("context_window", 0),
            ("reads_files", "canary"),
            ("context_window", "8.192"),
            ("ambient_credentials", "canary"),
            ("credentials", "/etc/canary.json"),
            ("credentials", {"access_key_id": "canary"}),
            ("credentials", GOOGLE | {"type": "external_account"}),
        ):
            with self.subTest(name, value=value), self.assertRaisesRegex(BadSetting, name) as caught:
                self.provider_from(**{name: value})
            self.assertNotIn("canary", str(caught.exception))

    def test_an_entry_cannot_ask_for_both_its_own_key_and_the_machines(self):
        with self.assertRaisesRegex(BadSetting, "ambient_credentials"):
            self.provider_from(api_key="key", ambient_credentials=True)
