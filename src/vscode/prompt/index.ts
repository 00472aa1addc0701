import type { Services } from '../services';

export const registerPrompt: (services: Services) => void = () => {};
