# Game terms shared by many games. An item is a term, or a list of a term and its aliases.
name: General gaming
terms:
  enemies: [
    [boss, bosses], final boss, raid boss, world boss, [miniboss, mini boss], [mob, mobs], trash mobs,
    [npc, npcs], adds, [minion, minions], [creep, creeps], [monster, monsters], [bot, bots],
    [turret, turrets], [zombie, zombies], [skeleton, skeletons], [dragon, dragons], [demon, demons],
    [ghoul, ghouls], [golem, golems], [slime, slimes], [bandit, bandits], [alien, aliens], mimic, lich,
    wraith, wyvern, hydra, [mech, mechs],
  ]
  races: [
    [elf, elves], [dark elf, dark elves], [night elf, night elves], [high elf, high elves],
    [blood elf, blood elves], [dwarf, dwarves], [orc, orcs, ork, orks], [goblin, goblins], [troll, trolls],
    [gnome, gnomes], [ogre, ogres], [halfling, halflings], undead, [vampire, vampires],
    [werewolf, werewolves], [kobold, kobolds], [murloc, murlocs], tauren, draenei, worgen, tiefling,
    dragonborn, khajiit, [argonian, argonians], zerg, protoss, terran, tyranids, necrons, skaven, xenos,
    horde,
  ]
  roles: [
    [healer, healers], [tank, tanks], dps, [support, supports], carry, [mage, mages], wizard, sorcerer,
    warlock, rogue, [paladin, pally], priest, cleric, druid, shaman, monk, bard, ranger, hunter, warrior,
    barbarian, berserker, necromancer, knight, archer, assassin, [sniper, snipers], medic, engineer, scout,
    raid leader, shotcaller, [teammate, teammates], [impostor, imposter], crewmate,
  ]
  mechanics: [
    [lag, lags, laggy, lagging], rng, ping, fps, desync, packet loss, netcode, hitbox, glitch, [bug, bugs],
    patch, hotfix, [nerf, nerfed], [buff, buffed], debuff, meta, cooldown, aggro, aoe, crit, mana, hp, xp,
    stamina, loot, [loot box, lootbox], drop rate, gacha, battle pass, dlc, grind, skill tree, perk, loadout,
    inventory, matchmaking, mmr, elo, camera, controls, cutscene, tutorial, [anticheat, anti-cheat],
    aim assist, [game, games], [server, servers],
  ]
  places: [
    spawn, lobby, [raid, raids], [dungeon, dungeons], arena, battleground, [map, maps], level, checkpoint,
    safe zone, base, lane, objective, payload, capture point, [round, rounds], match, [quest, quests],
    mission, campaign,
  ]
  context: [
    next round, this round, last round, next match, this match, last match, next game, last game, next map,
    this map, next battle, ["1v1", "1 v 1", "1vs1"], "2v2", "3v3", "5v5", "1v5", [in game, in-game, ingame],
    in the game, in minecraft, in ranked, in pvp, in the arena, [respawn, respawns, respawned],
    [spawn kill, spawnkill], [spawn camp, spawn camping], [flank, flanking, flanked], rematch, ranked,
    unranked, [scrim, scrims], deathmatch, battle royale, capture the flag, custom game, private match, pvp,
    pve, co-op, duo queue, solo queue, queue up, gg, [ggwp, gg wp], [glhf, gl hf], afk,
    [killstreak, kill streak], [killcam, kill cam], [kill feed, killfeed], kda, k/d, [frag, frags],
    double kill, triple kill, multikill, kill steal, team wipe, squad wipe, [one shot, oneshot, one-shot],
    two shot, "360 no scope", low hp, full hp, health bar, hit points, dmg, revive, rez, self res, heal me,
    need heals, need mana, [out of mana, oom], ult ready, ult up, on cooldown, rush b, push mid, go mid,
    push top, push bot, defend base, cap the base, reset cap, hold the point, plant the bomb, defuse the bomb,
    focus fire, [kite, kiting], gank, backcap, spawn point, boss fight, boss room, second phase, enrage timer,
    raid night, clan war, guild war, enemy team, other team, red team, blue team, enemy base, enemy spawn,
    minimap, scoreboard, leaderboard, level up, rank up, speedrun, playthrough, new game plus, save file,
    side quest, game mode, friendly fire, sudden death, match point, final circle, hot drop, third partied,
    my character, your character, my build, skill shot, combo, parry, dodge roll, [i-frames, iframes],
    stunlock, power up, extra life, loading screen, main menu, в игре, следующий бой, в катке, респаун,
    w grze, następna runda, im spiel, nächste runde, oyunda, sonraki el,
  ]
ambiguous: [
  alien, aliens, archer, assassin, bandit, bandits, barbarian, bard, boss, bosses, bot, bots, bug, bugs,
  carry, cleric, creep, creeps, demon, demons, dragon, dragons, druid, dwarf, dwarves, elf, elves, engineer,
  ghoul, ghouls, gnome, gnomes, goblin, goblins, golem, golems, healer, healers, horde, hunter, imposter,
  impostor, knight, lich, mage, medic, minion, minions, mob, mobs, monk, monster, monsters, npc, npcs, ogre,
  ogres, orc, orcs, ork, orks, priest, ranger, rogue, scout, server, servers, shaman, skeleton, skeletons,
  slime, slimes, sniper, snipers, support, supports, tank, tanks, teammate, teammates, troll, trolls, vampire,
  vampires, warlock, warrior, wizard, zombie, zombies,
]
