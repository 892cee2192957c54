/** Each client as a user would open and close it. Only the one that is used gets loaded. */
export const CLIENTS = {
  redis: {
    async open(url, options = {}) {
      const { createClient } = await import('redis');
      return createClient({ url, ...options }).connect();
    },
    close: (client) => client.close(),
    destroy: (client) => client.isOpen && client.destroy(),
  },
  ioredis: {
    async open(url, options = {}) {
      const { default: Redis } = await import('ioredis');
      return new Redis(url, options);
    },
    close: (client) => client.quit(),
    destroy: (client) => client.disconnect(),
  },
};
