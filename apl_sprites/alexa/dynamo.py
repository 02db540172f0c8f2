"""Saves in DynamoDB.

The SDK's adapter cannot write on a condition, which is what keeps a late event from overwriting a newer save.
"""

import json
from functools import cached_property

from apl_sprites.alexa.saves import FORMAT, Save, from_record
lazy from apl_sprites.alexa.dynamo_client import Client

FIELD = "field:"
IS_NEWER = (
    "attribute_not_exists(id) OR (#format = :format AND (#stamp < :stamp OR (#stamp = :stamp AND #step < :step)))"
)


class DynamoStore:
    """An item a user, with an attribute a field, so that one atomic update keeps the fields that it does not name."""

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
        fields = {name.removeprefix(FIELD): json.loads(item[name]["S"]) for name in item if name.startswith(FIELD)}
        return from_record({name: int(item[name]["N"]) for name in ("format", "stamp", "step")} | {"fields": fields})

    def write(self, user: str, save: Save) -> None:
        order = {"format": FORMAT, "stamp": save.stamp, "step": save.step}
        changes = {name: (name, {"N": str(value)}) for name, value in order.items()}
        for index, (name, value) in enumerate(save.fields.items()):
            changes[f"{index:x}"] = (FIELD + name, {"S": json.dumps(value, ensure_ascii=False)})
        self._client.call(
            "UpdateItem",
            TableName=self._table,
            Key={"id": {"S": user}},
            UpdateExpression="SET " + ",".join(f"#{key}=:{key}" for key in changes),
            ConditionExpression=IS_NEWER,
            ExpressionAttributeNames={f"#{key}": name for key, (name, _) in changes.items()},
            ExpressionAttributeValues={f":{key}": value for key, (_, value) in changes.items()},
        )
