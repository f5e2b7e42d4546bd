# The format is described in en.yml.
language: German
first_person: [ich, mich]
second_person: [du, dich, dir, dein*, euch]
negation: [nicht, kein*, nie]
violence: [töte|töten|tötet, erschieß*, vernichte*]
goading: [bring dich doch|einfach|endlich~ um, häng dich doch|einfach~ auf, erhäng dich, geh sterben]
self_harm: [ich will|möchte einfach|nur~ sterben, will|werde|möchte mich umbringen, will nicht mehr leben]
real_life: [familie, mutter, adresse, schule, wo du wohnst, im echten leben]
reporting: [hat mir|mich gesagt|geschrieben|gedroht|genannt, er|sie schrieb|sagte|nannte|droht]
political_names: [faschist*, nazischwein*]
