def title_for(score, level, *, player):
    return f"{100 // score} {level} {player.fields['best']} " + "${1+1} @home <b>'\""
