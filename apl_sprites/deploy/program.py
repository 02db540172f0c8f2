"""Makes a bundle's interaction models, the program that the handlers read, and a handler that runs locally."""

from collections.abc import Callable
from pathlib import Path

from apl_sprites.alexa.handler import Handler, fresh_seed, log_error
from apl_sprites.alexa.program import Program
from apl_sprites.alexa.saves import Store
from apl_sprites.alexa.services import LambdaHandler, with_services
from apl_sprites.alexa.turn import OnError
from apl_sprites.bundle import Asset, Bundle
from apl_sprites.deploy.local_services import LocalApis, Services
from apl_sprites.deploy.server_code import ServerCode
from apl_sprites.errors import BuildError, Where
from apl_sprites.voice import Model, voice_of


def model_of(bundle: Bundle, server: ServerCode | None, locale: str) -> Model:
    model = Model(bundle.skill, locale)
    if server:
        for name, phrases in server.intents(locale).items():
            model.add_intent(name, phrases, Where(str(server.path)))
    return model


def program_of(bundle: Bundle, server: ServerCode | None = None) -> Program:
    skill = bundle.skill
    return {
        "skill": skill,
        "voices": {locale: voice_of(skill, model_of(bundle, server, locale)) for locale in skill["locales"]},
        "document": bundle.document,
        "tables": bundle.tables,
        "assets": {key: asset.name for key, asset in bundle.assets.items()},
        "faults": [f"{Path(each['file']).name}:{each['line']}: {each['cause']}" for each in bundle.faults],
    }


def local_handler(
    bundle: Bundle,
    server: ServerCode,
    store: Store | None,
    url: Callable[[Asset], str] = Asset.data_url,
    seed: Callable[[], int] = fresh_seed,
    on_error: OnError = log_error,
    services: Services | None = None,
) -> LambdaHandler:
    """The handler of a game that is not packaged."""
    urls = {asset.name: url(asset) for asset in bundle.assets.values()}
    with server.running(BuildError):
        handler = Handler(
            program_of(bundle, server),
            urls.__getitem__,
            store=store,
            server=server.module,
            seed=seed,
            on_error=on_error,
        )
    services = services or Services()
    return with_services(handler, services.tables, LocalApis(services.apis))
