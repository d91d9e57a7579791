// The server writes this module for each screen.
declare const translations: Record<string, any>;
export default translations;
