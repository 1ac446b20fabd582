"""The backend of two-a-side football, as referee.c but in lockstep. See README.md."""

import asyncio
import os
import sys

from detent import Turn, aio

SPOTS = {"red1": (-4, 1), "blue1": (4, 1), "red2": (-7, -1), "blue2": (7, -1)}
GOALS_TO_WIN = 3


async def referee(world: aio.World) -> None:
    """Takes charge of the world, and returns. Its turns are then taken in the background."""
    names = {body.id: body.name for body in (await world.bodies()).values()}
    score = {"red": 0, "blue": 0}
    kicked_off = 0  # the tick that play last started on

    async def announce(news: str) -> None:
        await world.tell_player(data=f"{news}: red {score['red']}, blue {score['blue']}".encode())

    async def kick_off(news: str, ball_x: int) -> None:
        nonlocal kicked_off
        await world.batch({"teleport": {"body": name, "position": spot, "velocity": (0, 0)}}
                          for name, spot in (SPOTS | {"ball": (ball_x, 0)}).items())
        kicked_off = world.tick + 1
        await announce(news)

    async def finish(news: str) -> None:
        await announce(news)
        await world.destroy_world()

    async def take_turn(turn: Turn) -> None:
        if (not kicked_off or turn.reconnected) and len(await world.list_players()) == len(SPOTS):
            return await kick_off("restart" if kicked_off else "kick-off", -2)
        for event in turn.events if kicked_off else []:
            touch = event.sensor_entered
            if event.player_left:
                return await finish("abandoned")
            if touch and names[touch.body] == "ball" and event.tick >= kicked_off:
                team = "red" if names[touch.sensor] == "blueGoal" else "blue"
                score[team] += 1
                if score[team] == GOALS_TO_WIN:
                    return await finish(f"{team} wins")
                return await kick_off("goal", 2 if team == "red" else -2)

    await world.lockstep(take_turn, topics=["sensors", "players"])


async def main(address: str, name: str) -> None:
    async with aio.connect(address, token=os.environ.get("DETENT_TOKEN")) as client:
        await referee(client.world(name))
        await client.world(name).serve()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:])) if len(sys.argv) == 3 else sys.exit("usage: referee.py HOST:PORT WORLD")
