import { Badge } from './badge.tsx';
import { answerInBlankSessions } from './blank-session.ts';
import { Card } from './card/card.tsx';
import { Form } from './card/form.tsx';
import cardStyles from './card.css';
import controlStyles from './controls.css';
import type { ClientContext } from './host-types.ts';
import { CARD_SLOTS, onHostChange, settingsHostOf } from './host-versions.ts';
import narrowStyles from './narrow.css';
import { CardStore } from './store.ts';
import { en, type Translate } from './text/en.ts';
import { zh } from './text/zh.ts';

const LOCALE = 'fallchain';
const BADGE_SLOT = 'conversation.session.header.actions';

export const inject = ['slots', 'locale'];

function addStyles(): () => void {
  const style = document.createElement('style');
  style.dataset.plugin = 'fallchain/dsh';
  style.textContent = cardStyles + controlStyles + narrowStyles;
  document.head.append(style);
  return () => style.remove();
}

function guardDraft(store: CardStore): () => void {
  const askFirst = (event: Event): void => {
    if (store.getSnapshot().edits.length > 0) event.preventDefault();
  };
  window.addEventListener('beforeunload', askFirst);
  return () => window.removeEventListener('beforeunload', askFirst);
}

export function apply(ctx: ClientContext): void {
  const store = new CardStore(settingsHostOf(ctx));
  ctx.effect(addStyles);
  answerInBlankSessions(ctx);
  ctx.effect(() => guardDraft(store));
  ctx.effect(() => ctx.locale.register(LOCALE, { en, zh }));
  onHostChange(ctx, () => void store.refresh());
  for (const { name, key, framed } of CARD_SLOTS) {
    const View = framed ? Card : Form;
    ctx.slots.inject(name, () =>
      ctx.slots.register({ name, key, locale: LOCALE }, ({ t }: { t: Translate }) => (
        <View store={store} t={t} />
      )),
    );
  }
  // A negative order is the host's place for context, ahead of the header's buttons.
  ctx.slots.inject(BADGE_SLOT, () =>
    ctx.slots.register({ name: BADGE_SLOT, id: 'fallchain-role', order: -5, locale: LOCALE }, Badge),
  );
}
