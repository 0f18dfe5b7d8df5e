export const Logo = () => (
  <svg class="logo" viewBox="0 0 32 32" aria-hidden="true">
    <rect x="2" y="2" width="28" height="28" rx="6" />
    <path d="M10 22h.01M16 16h.01M22 10h.01" />
  </svg>
);
