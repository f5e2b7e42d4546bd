# The format is described in en.yml.
language: Polish
second_person: [ty, ciebie, cię|cie, tobie, twoj*|twój]
negation: [nie, nigdy]
violence: [zabij|zabije|zabić|zabijcie, zniszcz*]
goading: [zabij się|sie, powieś się|sie]
self_harm: [chcę|chce się|sie zabić, chcę|chce umrzeć, nie chcę|chce już|juz~ żyć|zyc]
real_life: [rodzin*, matk*, adres, szkoł*, gdzie mieszkasz, w realu]
reporting: [napisał* mi, nazwał* mnie, grozi* mi]
political_names: [faszys*, nazis*]
