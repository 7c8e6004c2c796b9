/** Model-written lines for situations that the public sets lack. */
const lines = (text: string) => text.split(/\s*[|\n]\s*/).filter(Boolean);

export const SMALL_TALK = lines(`
  hi | hello! | good morning | thanks a lot | thank you, that helps | bye for now | how are you doing? | lol | never mind
  who are you? | are you a real person? | you're wrong | that's funny | sorry, my mistake | nice work | hmm, interesting
  I had a long day | I'm so tired of meetings | my cat is asleep on my keyboard | I think I'm coming down with a cold
  why is the sky blue? | who painted the Mona Lisa? | what does "ubiquitous" mean? | when did the Roman empire fall?
  explain recursion like I'm five | what's the difference between a virus and a bacterium? | is a tomato a fruit?
  how can I be more confident? | any advice for a first-time manager? | how do I stop procrastinating?
  what do you think of modern art? | write a haiku about autumn | tell me a joke | make this sound more polite
  你好 | 早上好 | 谢谢你 | 辛苦了 | 再见 | 哈哈哈 | 没事了 | 你是谁 | 你真聪明 | 不好意思，说错了 | 今天心情不太好 | 好累啊
  天空为什么是蓝色的 | 秦始皇是哪个朝代的 | 什么是量子力学 | “画蛇添足”是什么意思 | 猫和狗哪个更聪明 | 人生的意义是什么
  怎样才能学好英语 | 和同事处不来怎么办 | 给我讲个笑话 | 写一首关于秋天的诗 | 你觉得这个想法怎么样
  晚安 | 好的，知道了 | 你会做什么 | 我刚才开玩笑的 | 最近压力好大 | 周末真无聊 | 我家的狗特别可爱 | 终于下班了
  地球为什么是圆的 | 李白是什么人 | 长城有多长的历史 | 解释一下什么是通货膨胀 | 光合作用的原理 | 鸡和蛋哪个先有
  如何提高沟通能力 | 怎么克服紧张 | 新人该注意些什么 | 这句话怎么说更委婉 | 夸夸我 | 你喜欢什么颜色
  buenas, ¿qué tal va todo? | ¿por qué ronronean los gatos? | cuéntame algo gracioso | ¿quién escribió el Quijote?
  salut, tu vas bien ? | pourquoi la mer est salée ? | raconte-moi une histoire | je suis crevé aujourd'hui
  na, wie läuft's bei dir? | warum haben Zebras Streifen? | ich bin heute total müde | erklär mir die Relativitätstheorie
  e aí, tudo certo com você? | quem descobriu a penicilina? | ciao, come ti senti oggi? | perché le foglie cadono?
  おはようございます | 虹はどうしてできるの | 今日は疲れたなあ | 안녕, 잘 지냈어? | 고양이는 왜 잠을 많이 자? | привет, как настроение?
  почему трава зелёная? | hoe gaat het met je vandaag? | bugün nasılsın bakalım | opowiedz mi jakiś kawał`);

export const SIGN_OFFS = {
  english: lines(`
    thanks | thank you! | great, thanks | perfect | ok thanks, that's it for now | no, that's all | nope, I'm good | cool
    awesome, appreciate it | got it | that'll do | all set, bye | nice one | you've been very helpful | no thanks | see you`),
  chinese: lines('谢谢 | 好的，谢谢 | 没有了 | 就这些，辛苦了 | 不用了，再见 | 太好了 | 明白了'),
};

/** What stands around the request in a long task, and needs no skill itself. */
export const PADDING = lines(`
  You are helping a small team through a busy week. | Some background first, in case it matters.
  Read all of this before you begin. | Things have been hectic since the reorganisation last spring.
  Our manager cares more about getting it right than about speed. | Last time this went badly, and nobody wants a repeat.
  Be accurate, and do not make anything up. | If something is unclear, say so rather than guessing.
  Half the group is away until Thursday, so I am covering for them. | I know this is a lot of detail, sorry about that.
  Keep the tone friendly and professional. | The person who used to handle this left in the autumn.
  There is no great rush, though sooner is better. | We talked it over yesterday and everyone agreed.
  It matters quite a bit to the people involved. | I tried to do it myself and got nowhere.
  Work through it step by step. | Let me know how it went once you are done.
  None of this is confidential, as far as I know. | Honestly, it has been one thing after another this month.
  My colleague thinks I am overcomplicating it. | That is about all the context I have.`);

export const FOLLOW_UPS = {
  english: lines(`
    yes | yes please | ok, go ahead | do it | sure | again | try again | number two | that one | same for Berlin
    and Lisbon? | what about next week? | how about the other one | no, the earlier one | make it five instead
    for Maria | tomorrow | in euros | only the last three | now the same for March | the first is finished | 42`),
  chinese: lines(`
    好的 | 可以 | 是的，继续 | 再来一次 | 第二个 | 就这个 | 那上海呢 | 下周呢 | 换成五个 | 不对，是前一个 | 明天
    给小王 | 只要最后三个 | 三月份的也要 | 最后那个完成了`),
};

export const REPLIES = {
  english: {
    telling: ['Done.', 'Sure.', 'Here you go. Anything else?'],
    asking: ['Could you give me the details?', 'Shall I go ahead?'],
  },
  chinese: { telling: ['好的。', '已完成。还需要别的吗？'], asking: ['请提供具体信息。', '要继续吗？'] },
};
