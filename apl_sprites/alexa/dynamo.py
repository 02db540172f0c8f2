"""Saves in DynamoDB.

The SDK's adapter cannot write on a condition, which is what keeps two devices from overwriting each other unseen.
"""

import json
from functools import cached_property

from apl_sprites.alexa.saves import Save, from_record, to_record
lazy from apl_sprites.alexa.dynamo_client import Client

FIELD = "field:"


class DynamoStore:
    """An item for each user, with an attribute for each field. It needs only GetItem and UpdateItem."""

    def __init__(self, table: str) -> None:
        self._table = table

    @cached_property
    def _client(self) -> Client:
        return Client()

    def read(self, user: str) -> Save | None:
        found = self._client.call("GetItem", TableName=self._table, Key={"id": {"S": user}}, ConsistentRead=True)
        item = found.get("Item")
        if item is None:
            return None
        fields = {name.removeprefix(FIELD): _value(item[name]) for name in item if name.startswith(FIELD)}
        record = {name: _value(item[name]) for name in ("format", "revision", "history", "backup") if name in item}
        return from_record(record | {"fields": fields})

    def write(self, user: str, save: Save) -> None:
        record = to_record(save)
        fields = {FIELD + name: value for name, value in record.pop("fields").items()}
        attributes = {name: {"N": str(record.pop(name))} for name in ("format", "revision")}
        attributes |= {name: {"S": json.dumps(value, ensure_ascii=False)} for name, value in (record | fields).items()}
        keys = {name: f"{index:x}" for index, name in enumerate(attributes)}
        values = {f":{key}": attributes[name] for name, key in keys.items()}
        condition = f"attribute_not_exists(#{keys['revision']})"
        if save.revision > 1:
            condition, values[":read"] = f"#{keys['revision']}=:read", {"N": str(save.revision - 1)}
        self._client.call(
            "UpdateItem",
            TableName=self._table,
            Key={"id": {"S": user}},
            UpdateExpression=f"SET {','.join(f'#{key}=:{key}' for key in keys.values())} REMOVE #stamp,#step",
            ConditionExpression=condition,
            ExpressionAttributeNames={f"#{key}": name for name, key in keys.items()}
            | {"#stamp": "stamp", "#step": "step"},  # Only format 1 has these.
            ExpressionAttributeValues=values,
        )


def _value(attribute: dict[str, str]) -> object:
    return json.loads(attribute.get("N") or attribute["S"])
