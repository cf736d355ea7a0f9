import { PreparedCard } from "../prepared/card.js";
import { OfferCard } from "../prepared/offer_card.js";
import { Card } from "../result/result.js";

/** Gives the card that draws a result of this kind. */
export function card_of(result, session_id) {
  if (result.source.offer) return new OfferCard(result, session_id);
  return result.source.prepared ? new PreparedCard(result, session_id) : new Card(result, session_id);
}
