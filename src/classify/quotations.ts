const QUOTATION =
  /(?<![\p{L}\d])(?:'[^'\n]{0,2000}'|"[^"\n]{0,2000}"|`[^`\n]{0,2000}`|“[^”\n]{0,2000}”|‘[^’\n]{0,2000}’)/gu;
/** Gateways print the upstream's error as a Python dict or as broken JSON, whose values are the upstream's words. */
const ERROR_FIELD = /\b(?:message|msg|error|detail|code|type|reason|status)\\?["']\s?:\s?\\?$/i;
/** Clients print an error that is a JSON string straight after its status. */
const STATUS = /\b[45]\d\d(?::| -)? $/;
const FILE_NAME =
  /(?<![^\s(:])[^\s(:]{1,255}\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|[ct]sv|txt|md|html?|xml|jsonl?|ya?ml|zip|png|jpe?g|gif|webp|svg|heic|tiff?|bmp|mp[34]|m4a|wav|ogg|flac|webm|mov|eml|log|py|[jt]s)\b/gi;

/** A message without the parts in which a provider repeats what it was sent. */
export function withoutQuotations(message: string): string {
  return message
    .replace(QUOTATION, (quotation, at: number) => {
      const before = message.slice(Math.max(0, at - 16), at);
      return ERROR_FIELD.test(before) || STATUS.test(before) ? quotation : ' ';
    })
    .replace(FILE_NAME, ' ');
}
