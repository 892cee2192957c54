import { parentPort, workerData } from 'node:worker_threads';
import { editedConfig } from './read-config.ts';

parentPort?.postMessage(editedConfig(workerData.text, workerData.file));
