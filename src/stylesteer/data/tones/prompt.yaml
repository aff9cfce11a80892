# What the model is told of each tone. These are model-written.
instruction: "Rewrite this in a tone that is {target}. Keep its meaning."

descriptions:
  formal: "formal, as in an official letter, with no slang or contractions"
  casual: "casual, like a text message to a friend, with slang and contractions"
  friendly: "friendly: warm and cheerful"
  diplomatic: "diplomatic: tactful and gentle, so that nobody is offended"
  plain: "plain: short, common words and nothing extra"

# With a description alone, a small model mostly copies.
demonstrations:
  formal:
    - ["can't make it on tuesday, my bad", "I am sorry, but I cannot attend on Tuesday."]
    - ["Get me the receipts by 5.", "Please provide me with the receipts by 5."]
    - ["I guess we should maybe buy a new van.", "I suppose that we should perhaps purchase a new van."]
    - ["hey can u water my plants", "Could you please water my plants?"]
    - ["The lift might not work on Sunday.", "Please note that the lift might not operate on Sunday."]
    - ["Your dog is way too loud.", "Your dog is excessively loud."]
    - ["Shut the window, it's freezing.", "Please close the window, as it is very cold."]
    - ["thx dude, that map really helped", "Thank you, that map was very helpful."]
  casual:
    - ["I regret that I am unable to attend on Tuesday.", "sorry, can't make it on Tuesday"]
    - ["Please provide me with the receipts by 5.", "hey, shoot me the receipts by 5, yeah?"]
    - ["I believe that we should perhaps purchase a new van.", "I reckon we should maybe grab a new van tbh"]
    - ["Where is my refund?", "yo, where's my refund at?"]
    - ["The lift may not work on Sunday.", "heads up, the lift might not work on Sunday"]
    - ["Your dog is too loud.", "dude, your dog's too loud"]
    - ["Telephone me before dinner.", "hey, gimme a ring before dinner"]
  friendly:
    - ["I am unable to attend on Tuesday.", "Hi there, so sorry, I can't make it on Tuesday!"]
    - ["Get me the receipts by 5.", "Hi there, could you get me the receipts by 5? Thanks so much!"]
    - ["Your dog is too loud.", "Hi there, just so you know, your dog is too loud!"]
    - ["Please be advised that the lift may not work.", "Just so you know, the lift may not work!"]
    - ["Stop slamming the door.", "Hi there, could you stop slamming the door? Thanks!"]
    - ["i guess we could buy a new van lol", "Hi there, I guess we could buy a new van!"]
    - ["You forgot my order again.", "Hi there, you forgot my order again, no worries!"]
    - ["The rent is due on the 1st.", "Just a friendly reminder that the rent is due on the 1st!"]
  diplomatic:
    - ["can't make it on tuesday", "I'm afraid I won't be able to make it on Tuesday."]
    - ["Get me the receipts by 5.", "Would you mind getting me the receipts by 5?"]
    - ["Your sums are wrong.", "With respect, your sums seem to be incorrect."]
    - ["Where is my refund?", "If I may ask, where is my refund?"]
    - ["The lift may not work on Sunday.", "I'm afraid the lift may not work on Sunday."]
    - ["You never wash up.", "If I may say so, you never seem to wash up."]
    - ["Stop slamming the door.", "If you don't mind, please stop slamming the door."]
    - ["This song is awful.", "I'm afraid this song is rather poor."]
    - ["I want my drill back.", "If you don't mind, I would like my drill back."]
    - ["Why is my bill so high?", "If I may ask, why is my bill so high?"]
    - ["Tell Ana the shop will probably be shut.", "Would you mind telling Ana that the shop will probably be shut?"]
  plain:
    - ["I regret that I am unable to attend on Tuesday.", "I can't come on Tuesday."]
    - ["Sorry to bother you, but could you possibly get me the receipts by 5?", "Please get me the receipts by 5."]
    - ["It is our recommendation that a new van be purchased.", "We should buy a new van."]
    - ["yo, where's my refund at lol", "Where is my refund?"]
    - ["Please be advised that the lift may not be operational on Sunday.", "The lift may not work on Sunday."]
    - ["Occupants must vacate the premises prior to the commencement of repairs.", "You must leave the building before repairs start."]

courtesies:
  [
    hi, hi there, hi all, hi everyone, hello, hey, hey there, yo, dude, oh, oh no, um, mate, oops, ugh, lol, tbh,
    btw, fyi, yeah, ok, okay, huh, honestly, heads up, just a heads-up, just a friendly heads-up,
    just a friendly note, just a friendly reminder, just so you know, just to let you know,
    I just wanted to let you know, just wanted to let you know, we are writing to inform you,
    I am writing to inform you, please be advised, please note, to be clear, thanks, thank you,
    thanks so much, thank you so much, thanks a lot, cheers, sorry, so sorry, I'm sorry, I am sorry,
    I'm so sorry, my bad, sorry to bother you, I'm sorry to bother you, I'm sorry to trouble you,
    I'm sorry to say, I'm sorry to mention it, I'm afraid, I am afraid, unfortunately,
    I regret to inform you, we regret to inform you, with respect, with all due respect, if I may,
    if you don't mind, if that's okay, I'm no expert, I'm not an expert,
    no offence, no offense, if I may say so, if I may ask, no worries, rest assured,
    make no mistake, I'm writing to inform you, sorry about that, I hope you're doing well,
    to be frank, I can assure you, we regret to advise, if I may remind you, hello everyone, omg, bro,
  ]
