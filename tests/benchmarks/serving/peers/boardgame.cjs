// boardgame.io with its in-memory store, playing a game whose one move rolls 3d6.
const { ActivePlayers } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");

const roll = ({ G, random }) => {
  G.dice = random.D6(3);
};
const game = {
  name: "dice",
  disableUndo: true,
  turn: { activePlayers: ActivePlayers.ALL },
  moves: { roll: { move: roll, client: false } },
};
const server = Server({ games: [game], origins: [] });
server.db.connect();
server.app.listen(Number(process.argv[2]), "127.0.0.1");
