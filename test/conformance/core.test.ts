import { coreDriver } from './core-driver.ts';
import { conformance } from './suite.ts';

conformance([coreDriver], true);
