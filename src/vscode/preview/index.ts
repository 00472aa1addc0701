import type { Services } from '../services';

export const registerPreview: (services: Services) => void = () => {};
