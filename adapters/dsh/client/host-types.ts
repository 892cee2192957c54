import type { ReactNode } from 'react';
import type { FileNotes } from '../card/file-notes.ts';
import type { Route } from './draft/entries.ts';
import type { WriteOp } from './draft/layers.ts';

/** The parts of dsh's browser context that the plugin uses. */
export interface ClientContext {
  get(service: string): unknown;
  inject(services: string[], apply: (ctx: ClientContext) => void): unknown;
  on(event: string, listener: () => void): unknown;
  effect(start: () => () => void): unknown;
  locale: { register(namespace: string, texts: Record<string, Record<string, string>>): () => void };
  slots: {
    inject(slot: string, register: () => unknown): unknown;
    register<Props>(options: object, component: (props: Props) => ReactNode): unknown;
  };
}

export interface StoredSettings {
  /** The plugin row's config. */
  base?: unknown;
  /** The section of the settings file. */
  user?: unknown;
  revision: number;
  writable: boolean;
  /** The model that a new session starts on. */
  defaultModel?: Route;
  file?: FileNotes;
}

export interface CatalogProvider {
  id: string;
  name: string;
  /** Empty when the provider failed to list them. */
  models: readonly { id: string }[];
}

/** What the card needs from any version of dsh. A refusal rejects with the host's own words. */
export interface SettingsHost {
  read(): Promise<StoredSettings>;
  write(ops: WriteOp[], expectedRevision: number): Promise<void>;
  setDefaultModel(route: Route): Promise<void>;
  catalog(): Promise<CatalogProvider[]>;
}
