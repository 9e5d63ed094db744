"""Someone's NoneBot project. With arguments it is `nb orm`, which loads the plugins and calls the same function."""

import sys

import nonebot
from nonebot.adapters.onebot import v11

nonebot.init()
nonebot.get_driver().register_adapter(v11.Adapter)
assert nonebot.load_plugin("neighbour")
assert nonebot.load_plugin("nonebot_plugin_chattodo")
assert nonebot.load_plugin("blocker")

if sys.argv[1:]:
    from nonebot_plugin_orm.__main__ import main

    main()
nonebot.run()
