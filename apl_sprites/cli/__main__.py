from apl_sprites.cli import main

main()
