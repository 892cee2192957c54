import { Socket } from 'node:net';

// The clients reach the mock through `fetch`. One that finds another way out, such as `node:http2`, stops here.

const { connect } = Socket.prototype;

Socket.prototype.connect = function (...args) {
  const [target, host = target?.host] = args.flat().filter((each) => each && typeof each !== 'function');
  if (host === '127.0.0.1') return connect.apply(this, args);
  throw new Error('A test may connect only to a mock of its own, on 127.0.0.1.');
};
