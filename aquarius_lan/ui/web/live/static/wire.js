// The shapes of what the program sends. Only the type checker reads this file.

/** @typedef {[number, number]} Cell */
/** @typedef {[x: number, y: number, element: string]} Panel */
/** @typedef {[x: number, y: number, bonus: number, chains: number[], cell: string]} Option */
/** @typedef {Record<string, Option[]>} Places Where each face can go. */
/**
 * @typedef {{do: string, card?: string, at?: Cell, from?: Cell, with?: string, spare?: number,
 *   way?: string, wild?: boolean}} Move
 */
/**
 * @typedef {{id: number, kind: "move" | "chat" | "note" | "correction", text: string,
 *   player?: string, striking?: boolean}} Line
 */
/**
 * @typedef {{operator: boolean, screen: boolean, joined: boolean, name: string,
 *   seat: number | null, seated: boolean, promise: string, retrying: string,
 *   first: boolean, claimable: string | null, claiming: string | null,
 *   asking: boolean, unnamed: boolean,
 *   removed: string | null, stage: "search" | "lobby" | "deal" | "play" | "break" | "end",
 *   offers: Record<string, Argument[][] | undefined>, menu: MenuEntry[]}} Me
 */
/**
 * @typedef {{name: string, laptop: string, trust: string, watchers: string[], waiting: string[],
 *   score: string, wins: Record<string, number>, namesakes: Record<string, string>,
 *   group: string, claims: {name: string, text: string}[], settings: Setting[],
 *   actions: boolean, target: string, decided: boolean, again: string,
 *   votes: {text: string, verb: string, arguments: Argument[]}[]}} Table
 */
/**
 * @typedef {{name: string, bot: boolean, mine: boolean, ready: boolean,
 *   hair: number | null}} LobbySeat
 */
/**
 * @typedef {{verb: string, title: string, note: string, rare: boolean, now: Argument,
 *   choices: {value: Argument, label: string}[]}} Setting
 */
/**
 * @typedef {{players: LobbySeat[], rules: string, told: string[], chain: number}} Lobby
 */
/** @typedef {string | number | boolean | null} Argument One value that a verb is given. */
/**
 * @typedef {{verb: string, arguments: Argument[], label: string,
 *   icon: import("./controls.js").Icon, consequences: string[], stops: boolean}} MenuEntry
 */
/**
 * @typedef {{name: string, person: string, bot: boolean, mine: boolean, cards: number,
 *   presence: string, note: string}} Player
 */
/**
 * @typedef {{number: number, seat: number, move: Move, card: string | null, bonus: number,
 *   text: string}} Played
 */
/**
 * @typedef {{id: string, chain: number, players: Player[], started: boolean,
 *   progress: number | null, status: string, paused: boolean, number: number,
 *   turn: number | null, pile: number, discard: string | null, chains: number[],
 *   table: {card: string, at: Cell, cell: string, name: string}[], last: Played | null,
 *   columns: [number, string][], rows: [number, string][]}} Game
 */
/**
 * @typedef {{card: string, turned: string, name: string, turnedName: string,
 *   effect: string}} Held
 */
/**
 * @typedef {{cards: Held[], sealed: number, goal: string | null, goalText: string,
 *   ringText: string, news: string,
 *   goalNews: string, kept: string | null, ring: (string | null)[]}} Hand
 */
/**
 * @typedef {{game: string, number: number, place: Places, zap: Option[], lift: Cell[],
 *   others: {move: Move, text: string}[], actions: Record<string, boolean[]>}} Legal
 */
/**
 * @typedef {{headline: string, reasons: string[], champion: string, winners: number[],
 *   goals: (string | null)[], panels: Panel[],
 *   verdict: {word: string, fair: boolean, pending: boolean, text: string, details: string[]} | null,
 *   record: string | null, replay: string | null}} End
 */
/**
 * @typedef {{player: string, id: string, bot: boolean, rating: string, won: number,
 *   played: number}} Standing
 */
/** @typedef {{origin: string, question: string, key: string, referral: string}} Door */
/**
 * @typedef {object} State
 * @property {{doors: Door[], moved: boolean} | null} onward
 * @property {Me} me
 * @property {Table} table
 * @property {{url: string, qr: string[]} | null} invitation
 * @property {Lobby | null} lobby
 * @property {Game | null} game
 * @property {Hand | null} hand
 * @property {{name: string} | null} cover
 * @property {Legal | null} legal
 * @property {{seat: number, left: number, running: boolean, short: boolean} | null} clock
 * @property {End | null} end
 * @property {{games: number, players: Standing[], notes: string, page: string | null}} standings
 * @property {{text: string, level: string, button: string} | null} nextBot
 */

export {};
