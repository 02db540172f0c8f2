"""The shared store in DynamoDB: an item for each key, and a local index that orders each table by number."""

import os
from functools import cached_property
from typing import Any

from apl_sprites.alexa.saves import Outdated
from apl_sprites.alexa.shared import DECIMAL_PLACES, Row
lazy from apl_sprites.alexa.dynamo_client import Client

INDEX = "by-number"
RECENT = ("last1", "last2", "last3", "last4", "last5", "last6", "last7", "last8")
"""An item keeps the ids of its latest additions, so one that is sent again after a lost answer counts once."""


class DynamoTables:
    """It needs GetItem, UpdateItem and Query."""

    def __init__(self, name: str) -> None:
        self._name = name

    @cached_property
    def _client(self) -> Client:
        if not self._name:
            raise RuntimeError("the stack has no table for store: import it in server.py, and deploy again")
        return Client()

    def add(self, table: str, key: str, amount: float) -> float:
        earlier = [":id", *(f"if_not_exists({name},:id)" for name in RECENT[:-1])]
        shift = ",".join(f"{name}={value}" for name, value in reversed(list(zip(RECENT, earlier, strict=True))))
        is_repeat = " OR ".join(f"{name}=:id" for name in RECENT)
        values = {":n": _attribute(amount), ":id": {"S": os.urandom(8).hex()}}
        return self._update(table, key, f"SET {shift} ADD amount :n", values, f"NOT ({is_repeat})")

    def set(self, table: str, key: str, value: float, only_higher: bool) -> float:
        condition = "attribute_not_exists(amount) OR amount<:n" if only_higher else ""
        return self._update(table, key, "SET amount=:n", {":n": _attribute(value)}, condition)

    def get(self, table: str, key: str) -> float | None:
        found = self._client.call("GetItem", TableName=self._name, Key=_key(table, key), ConsistentRead=True)
        return _amount(found["Item"]) if "Item" in found else None

    def top(self, table: str, count: int) -> list[Row]:
        found = self._client.call(
            "Query",
            TableName=self._name,
            IndexName=INDEX,
            KeyConditionExpression="tableName=:table",
            ExpressionAttributeValues={":table": {"S": table}},
            ScanIndexForward=False,
            Limit=count,
            ConsistentRead=True,
        )
        return [(item["rowKey"]["S"], _amount(item)) for item in found["Items"]]

    def _update(self, table: str, key: str, change: str, values: dict[str, Any], condition: str) -> float:
        """The number that is stored afterward, whether or not the condition held."""
        try:
            done = self._client.call(
                "UpdateItem",
                TableName=self._name,
                Key=_key(table, key),
                UpdateExpression=change,
                ExpressionAttributeValues=values,
                ReturnValues="ALL_NEW",
                **({"ConditionExpression": condition} if condition else {}),
            )
        except Outdated:
            return self.get(table, key) or 0
        return _amount(done["Attributes"])


def _key(table: str, key: str) -> dict[str, Any]:
    return {"tableName": {"S": table}, "rowKey": {"S": key}}


def _attribute(number: float) -> dict[str, str]:
    return {"N": f"{number:.{DECIMAL_PLACES}f}" if number % 1 else str(number)}


def _amount(item: dict[str, Any]) -> float:
    return float(item["amount"]["N"])
