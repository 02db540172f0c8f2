def trade(bag, hero, seen):
    return {"rope": bag["rope"] + hero.lives + 10 * ((0, 0) in seen)}
