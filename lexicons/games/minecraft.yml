# Game terms for Minecraft. An item is a term, or a list of a term and its aliases.
name: Minecraft
terms:
  mobs: [
    [ender dragon, enderdragon, dragon], [enderman, endermen], [creeper, creepers], [zombie, zombies],
    [skeleton, skeletons, skelly], [villager, villagers], [pillager, pillagers], [piglin, piglins],
    [zombified piglin, zombie pigman, pigman, pigmen], [iron golem, golem], [phantom, phantoms],
    [spider, spiders], [pig, pigs], [cow, cows], [chicken, chickens], [wolf, wolves], [witch, witches],
    [blaze, blazes], [ghast, ghasts], [slime, slimes], [illager, illagers], chicken jockey, herobrine, allay,
    armadillo, armor stand, axolotl, bat, bee, bogged, breeze, camel, camel husk, cat, cave spider, cod,
    copper golem, creaking, dolphin, donkey, drowned, elder guardian, endermite, evoker, fox, frog,
    happy ghast, giant, glow squid, goat, guardian, hoglin, horse, husk, illusioner, llama, magma cube,
    mannequin, mooshroom, mule, nautilus, ocelot, panda, parched, parrot, piglin brute, polar bear,
    pufferfish, rabbit, ravager, salmon, sheep, shulker, silverfish, skeleton horse, sniffer, snow golem,
    squid, stray, strider, tadpole, trader llama, tropical fish, turtle, vex, vindicator, wandering trader,
    warden, wither, wither skeleton, zoglin, zombie horse, zombie nautilus, zombie villager,
  ]
  items: [
    [diamond, diamonds], netherite, ancient debris, [emerald, emeralds], redstone, obsidian, bedrock,
    [cobblestone, cobble], deepslate, netherrack, glowstone, [lapis lazuli, lapis], iron ingot, gold ingot,
    tnt, flint and steel, [lava bucket, lava], water bucket, elytra, [totem of undying, totem],
    [ender pearl, pearl], eye of ender, end crystal, ender chest, shulker box, [golden apple, gapple],
    [enchanted golden apple, god apple], beacon, nether star, blaze rod, trident, mace, crossbow, bow, shield,
    pickaxe, shovel, hoe, axe, anvil, furnace, crafting table, enchanting table, brewing stand, hopper,
    piston, dispenser, observer, command block, spawner, respawn anchor, minecart, firework rocket,
    splash potion, wind charge, name tag, rotten flesh, gunpowder, bone meal, soul sand, sculk, slime block,
    iron sword, iron pickaxe, iron axe, iron hoe, diamond sword, diamond pickaxe, diamond axe, diamond hoe,
    netherite sword, netherite pickaxe, netherite axe, netherite hoe, iron helmet, iron chestplate,
    iron leggings, iron boots, diamond helmet, diamond chestplate, diamond leggings, diamond boots,
    netherite helmet, netherite chestplate, netherite leggings, netherite boots,
  ]
  places: [
    nether, overworld, end city, end portal, nether portal, nether fortress, bastion, stronghold, village,
    mineshaft, ravine, ancient city, deep dark, trial chamber, ocean monument, woodland mansion,
    pillager outpost, desert temple, jungle temple, biome, [chunk, chunks], spawn chunks,
    [mob farm, mob grinder], iron farm, trading hall, world border,
  ]
  mechanics: [
    survival mode, creative mode, hardcore, smp, [bedwars, bed wars], skywars, skyblock, hypixel, crystal pvp,
    griefing, strip mining, crafting, smelting, enchantment, mending, unbreaking, sharpness, silk touch,
    fire aspect, knockback, fall damage, keep inventory, modpack, world seed, raid, minecraft,
  ]
  roles: [
    [builder, builders], [miner, miners], redstoner, speedrunner, steve, alex,
  ]
ambiguous: [
  alex, axe, bat, bee, blaze, builder, builders, camel, cat, chicken, chickens, cod, cow, cows, creeper,
  creepers, diamond, dolphin, donkey, dragon, drowned, fox, frog, giant, goat, golem, guardian, hoe, horse,
  llama, mannequin, miner, miners, mule, observer, panda, parrot, pearl, pig, pigman, pigmen, pigs, pillager,
  pillagers, rabbit, sheep, skeleton, skeletons, slime, slimes, sniffer, spider, spiders, squid, steve, stray,
  tadpole, turtle, village, villager, villagers, warden, witch, witches, wolf, wolves, zombie, zombies,
]
